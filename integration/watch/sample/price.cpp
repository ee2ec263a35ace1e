int price() { return 3; }
