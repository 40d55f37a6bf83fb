"""Certificates, their formats and their checker. Nothing here uses the solver, so it need not be trusted."""
