"""Parts of a Report in, Altair charts out, all in one theme."""
