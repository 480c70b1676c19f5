"""For the frameworks that reach their model through LiteLLM, and so can speak its own protocol."""

from benchlib.agents.launch import Setting

OFFLINE = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True"}


def model_name(setting: Setting) -> str:
    return f"{setting.model.provider}/{setting.model.model}"


def base_url(setting: Setting) -> str:
    return setting.url if setting.model.provider == "anthropic" else f"{setting.url}/v1"
