"""The only way out of a framework's sandbox: one model, behind the same budgets and record as any agent."""
