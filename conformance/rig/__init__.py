"""Real nginx and gunicorn on loopback, under `whatif prove`. `traffic_rig.py` runs it."""
