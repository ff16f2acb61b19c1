cell += 5;
