"""What each lesson gives the trainee to move and look at."""
