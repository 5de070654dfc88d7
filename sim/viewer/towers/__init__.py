"""The screens of a round of Junior or of the family variant."""
