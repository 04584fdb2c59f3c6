"""A reply as a file holds it → its text."""


def reply_text(reply: object, depth: int = 4) -> str | None:
    """The text of a reply that is a string, or a chat message or its parts."""
    if isinstance(reply, str):
        return reply
    if isinstance(reply, dict) and depth and reply.get("role", "assistant") == "assistant":
        inner = reply.get("text") or reply.get("content") or reply.get("message")
        return None if reply.get("type") == "reasoning" else reply_text(inner, depth - 1)
    if isinstance(reply, list) and depth:
        return "\n".join(filter(None, (reply_text(part, depth - 1) for part in reply)))
    return None
