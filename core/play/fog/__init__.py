"""What the players know: a battle and its log with the referee's secrets taken out."""
