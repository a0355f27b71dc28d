"""What lateness costs."""

import math
from datetime import datetime, timedelta

from pydantic import BaseModel, Field


class LatePolicy(BaseModel, extra="forbid", frozen=True):
    """The table `[assignments.NAME.late]`. By default lateness is free."""

    percent_per_day: float = Field(default=0, ge=0, le=100)  # of the maximum score
    max_percent: float = Field(default=100, ge=0, le=100)
    grace_minutes: int = Field(default=0, ge=0, le=365 * 24 * 60)

    def days_late(self, submitted: datetime, due: datetime) -> int:
        """Days since `due`, rounded up: 25 hours is 2 days. Within the grace period it is 0."""
        late = submitted - due
        if late <= timedelta(minutes=self.grace_minutes):
            return 0
        return math.ceil(late / timedelta(days=1))

    def percent(self, days: int) -> float:
        return min(self.percent_per_day * days, self.max_percent)
