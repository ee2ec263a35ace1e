int unused_yet;
