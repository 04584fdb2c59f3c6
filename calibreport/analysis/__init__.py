"""Answers in, a Report out: frozen, typed results that every output is written from."""
