"""The scripts, as they are joined."""

import re

GLOBALS = "Object.getOwnPropertyNames(window)"


def test_the_scripts_add_no_global_name_and_hide_none_of_the_browsers(open_tab):
    tab = open_tab(fresh=True)
    source = tab.page.goto("/assets/site.js").text()
    browsers_own = set(tab.page.evaluate(GLOBALS))
    tab.advise("10")
    tab.type("6")
    assert set(tab.page.evaluate(GLOBALS)) - browsers_own == set()
    names = re.findall(r"(?m)^(?:async )?(?:function|class|const|let) (\w+)", source)
    assert "PressQueue" in names
    for name in names:  # A global `const` or `class` is no property of the window.
        found = tab.devtools.send("Runtime.evaluate", {"expression": f"typeof {name}"})
        assert found["result"]["value"] == "undefined", name
