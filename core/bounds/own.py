"""The old address of `user`, until every import has moved."""

from .user import TYPED_ID, TYPED_LABEL  # noqa: F401
from .user import USER_GUARANTEE as OWN_GUARANTEE  # noqa: F401
from .user.entries import enter_user_bound as enter_own  # noqa: F401
from .user.entries import typed_bound, why_no_value  # noqa: F401
