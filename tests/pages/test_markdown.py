from metabounds.core import add_bound
from metabounds.pages.markdown import with_literal_labels


def test_a_users_label_stays_text_in_our_markdown(scratch_registry):
    add_bound("mine", lambda x: 1, "$n$ *a*")
    shown = with_literal_labels("**Tightest:** $n$ *a* (claimed, what-if)")
    assert shown == r"**Tightest:** \$n\$ \*a\* (claimed, what-if)"
