"""Whose rules these are."""

OURS = "Outflank's own ruling"
BX = "B/X D&D"
GLORY = "What Price Glory (Sham, Sham's Grog 'n Blog, 2008)"
EVADE = "“More New Year Tinkering with Combat” (The Jovial Priest, 2012)"
ULTRABLUE = "Holmes Ultrablue, “A Prospectus for Combat Rules”"

ALL_OURS = "The whole rule is ours."
