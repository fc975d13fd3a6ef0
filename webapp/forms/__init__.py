"""The WTForms forms. Flask-WTF has checked the CSRF token before any of them runs."""
