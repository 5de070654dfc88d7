"""What the host accepts from the network. docs/reference.md states the same figures."""

MESSAGE_BYTES = 1024  # the longest real message, a `join`, has about 200
MESSAGES_PER_SECOND = 120.0  # a page points about 30 times a second
MESSAGE_BURST = 240.0
PAGES = 24
PAGES_PER_DEVICE = 12
CONNECTIONS = 160  # a browser opens up to six of them to load one page
GREETING_SECONDS = 5.0  # for a new connection to say what it wants
GUESSES_PER_DEVICE = 5.0  # wrong codes at once; after that, this many in a minute
GUESSES = 20.0  # the same for all devices together
