"""What a host needs: the settings, the instance folder and the server."""
