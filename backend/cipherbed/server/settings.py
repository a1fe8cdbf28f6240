"""The service's settings. Each is also an environment variable: `CIPHERBED_` and its name in capitals."""

from pathlib import Path
from typing import Literal

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from cipherbed_agent.logs import LogFormat
from cipherbed_agent.paths import FRONTEND


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CIPHERBED_", frozen=True, env_ignore_empty=True)

    database_url: str = "postgresql+psycopg:///cipherbed"
    broker_url: str = "redis://localhost"
    lab_broker_url: str | None = Field(default=None, description="Redis as labs reach it, with no user")
    frontend: Path = FRONTEND
    public_results: bool = False
    check_sandbox: bool = Field(
        default=True, description="Off where builders run on other computers than the API"
    )
    boards_per_user: int | None = Field(default=None, ge=1)
    upload_quota_mb: int = Field(default=2_048, ge=0, description="For each user's sources, as packed")
    prune_days: float | None = Field(
        default=None, gt=0, le=36_500, description="Older runs lose their images and logs"
    )
    log_format: LogFormat = "json"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    lease_seconds: float = Field(default=30, gt=0)
    heartbeat_seconds: float = Field(default=3.5, gt=0)
    claim_seconds: float = Field(default=30, gt=0)
    sweep_seconds: float = Field(default=5, gt=0)
    plan_seconds: float = Field(default=600, gt=0, description="For building and planning one run")
    plan_mb: int = Field(default=2_048, ge=1, description="The memory for that")

    @property
    def offline_seconds(self) -> float:
        """An idle board is heard only when it claims, and may miss one turn."""
        return 2.5 * self.claim_seconds
