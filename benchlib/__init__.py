"""The logic of Inbounds. It imports neither Prefect nor the command line."""
