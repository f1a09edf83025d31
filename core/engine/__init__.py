"""Steps, requests, hooks and the attack pipeline. It names no packet and no rule set."""
