"""A picture, in each provider's format."""

from functools import partial

import pytest
from pydantic import BaseModel

from kyb.model.conversation import Conversation, Picture
from kyb.model.formats import chat, messages, responses

URL = "data:image/jpeg;base64,QUJD"
SOURCE = {"type": "base64", "media_type": "image/jpeg", "data": "QUJD"}


class Reply(BaseModel):
    text: str


@pytest.mark.parametrize(
    ("write", "field", "part"),
    [
        (chat.write, "messages", {"type": "image_url", "image_url": {"url": URL}}),
        (responses.write, "input", {"type": "input_image", "image_url": URL, "detail": "high"}),
        (partial(messages.write, strict=True), "messages", {"type": "image", "source": SOURCE}),
    ],
)
def test_a_picture_is_a_part_of_the_users_message(write, field, part):
    last = write(Conversation("Look.", ["Company: Fen Ltd", Picture("QUJD")], Reply))[field][-1]
    assert (last["role"], last["content"][-1]) == ("user", part)
