"""What trainees learn with: invented people whose truth is known, lessons, exercises and a record of answers."""
