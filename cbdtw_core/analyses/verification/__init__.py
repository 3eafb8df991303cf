"""Genuine or forged."""
