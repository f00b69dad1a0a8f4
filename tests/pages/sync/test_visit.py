from dataclasses import dataclass

from metabounds.pages.sync.visit import Limit, Store, Tab


@dataclass
class File:
    size: int
    name: str = "A file"

    def handed_to(self, tab):
        return self


def held(store, browser, size, connected=False):
    tab = Tab(browser, lambda: connected, work={"file": File(size)})
    store.hold(tab)
    return tab


def comes_back(store, tab):
    new = Tab(tab.browser, lambda: True)
    store.hand_over(tab.token, new)
    return bool(new.work)


def test_a_browser_past_its_limit_loses_its_own_oldest_tab():
    store = Store(Limit(2, 10), Limit(9, 100), 60)
    tabs = [held(store, *x) for x in (("b", 9), ("a", 6), ("a", 6), ("c", 1), ("c", 1), ("c", 1))]
    assert [comes_back(store, tab) for tab in tabs] == [True, False, True, False, True, True]


def test_past_the_whole_limit_a_disconnected_tab_goes_first():
    store = Store(Limit(2, 10), Limit(9, 20), 60)
    tabs = [held(store, "a", 8, connected=True), held(store, "b", 8), held(store, "c", 8)]
    assert [tab.token in store._tabs for tab in tabs] == [True, False, True]


def test_only_a_disconnected_tab_expires():
    store = Store(Limit(2, 10), Limit(9, 20), -1)
    tabs = [held(store, "a", 1, connected=True), held(store, "b", 1)]
    assert [comes_back(store, tab) for tab in tabs] == [True, False]


def test_a_reload_moves_the_work_and_a_duplicated_tab_copies_it():
    store = Store(Limit(9, 10), Limit(9, 20), 60)
    for connected in (False, True):
        tab = held(store, "a", 1, connected)
        assert [comes_back(store, tab), comes_back(store, tab)] == [True, connected]
