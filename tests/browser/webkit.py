#!/usr/bin/python3
"""A WebKitGTK window for WebKitWebDriver: webkit.py PROFILE DOWNLOADS.

The MiniBrowser that comes with the driver stores nothing under automation, so it could not resume an exam.
"""

import sys
from pathlib import Path
from typing import Any

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import Gtk, WebKit2

profile, downloads = sys.argv[1:]
storage = WebKit2.WebsiteDataManager(
    base_data_directory=profile, base_cache_directory=profile
)
context = WebKit2.WebContext.new_with_website_data_manager(storage)
view = WebKit2.WebView(web_context=context, is_controlled_by_automation=True)


def automate(_: Any, session: Any) -> None:
    session.set_application_info(WebKit2.ApplicationInfo())
    session.connect("create-web-view", lambda _: view)


def save(download: Any, name: str) -> bool:
    download.set_destination(Path(downloads, name).as_uri())
    return True


context.set_automation_allowed(True)
context.connect("automation-started", automate)
context.connect(
    "download-started", lambda _, download: download.connect("decide-destination", save)
)
window = Gtk.Window(default_width=1024, default_height=768)
window.add(view)
window.show_all()
Gtk.main()
