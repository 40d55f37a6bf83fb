"""What is legal and who has won. Plain Python that owes nothing to the engine."""
