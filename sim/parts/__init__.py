"""What is in the box: pieces, boards, scenes and the giraffe, and their files."""
