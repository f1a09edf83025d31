"""The referee’s last word, group turns and the ruler."""
