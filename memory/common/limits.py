"""The product's limits on sizes, counts and ages."""

KIB = 1024
MIB = 1024 * KIB

# Agents and the command line name a memory by this many characters of its id.
SHORT_ID_CHARS = 8
TITLE_CHARS = 200
CONTENT_CHARS = 4_000
RUN_CHARS = 200
CLIENT_CHARS = 40
QUERY_CHARS = 4_000
# A memory may have this many `paths`, and this many `commands`.
PATTERNS = 20
PATTERN_CHARS = 200
EXPANDED_PATTERNS = 200

# The number of active memories that a project can hold.
DEFAULT_SLOTS = 100
LEAST_SLOTS = 10
MOST_SLOTS = 10_000

LEARNED_BYTES = 25_600
TRIMMED_NOTES_PER_KEY = 1_000
CONFIRMATIONS_PER_KEY = 100
SIMILAR_ENTRIES = 5
SIMILAR_CHARS = 200

TRASH_DAYS = 30
EVENT_DAYS = 365
# How long decided flags, resolved findings and trimmed notes are kept.
SETTLED_DAYS = 365
# Each scope keeps the events of this many recent writes, however old they are.
WRITES_KEPT = 1_000
# How long the Memory tab shows that memories were pruned. It exceeds the time between two digests.
PRUNED_DAYS = 14
DEFAULT_REVIEW_DAYS = 90
MOST_REVIEW_DAYS = 3_650

ALWAYS_LOADED_CHARS = 8_000
KEY_REVISIONS_PER_FILE = 100
NOTES_BYTES = 64 * KIB
NOTES_FILES = 200
CODE_PAGE_BYTES = MIB
CODE_MAPS = 50
LOST_NAMES = 5_000
MAP_ENTRIES = 10_000
MAP_TEXT_CHARS = 2_000
VANISHED_PER_MAP = 1_000
DOCUMENT_BYTES = 2 * MIB
DOCUMENT_FILES = 500
ARCHIVE_BYTES = 2 * MIB
ARCHIVE_FILES = 100

LEAST_QUOTE_CHARS = 12
UNDECIDED_PER_KEY = 200
# If a key has more than QUEUE_FLOOD items in the review queue, only QUEUE_FLOOD_IN_FRONT of them keep their
# place. The rest move to the back.
QUEUE_FLOOD = 25
QUEUE_FLOOD_IN_FRONT = 3

SEARCH_RESULTS = 10
MOST_SEARCH_RESULTS = 100

# Budgets are in tokens, which are estimated from the text's size.
BYTES_PER_TOKEN = 4
DEFAULT_BUDGET = 16_000
LEAST_BUDGET = 200
MOST_BUDGET = 1_000_000
MCP_BUDGET = 9_000
HOOK_BUDGET = 2_400
# The share of a briefing's budget that is offered to notes before anything else is added.
NOTES_SHARE_PERCENT = 15
RECALL_BUDGET = 1_000
# The hook asks for more when a file is first opened, since that is when the rules for its folder arrive.
FILE_BUDGET = 2_400
RECALL_PATHS = 50
PATH_CHARS = 1_000
SEEN_ITEMS = 5_000
LOADED_FILES = 2_000
OMITTED_IDS = 200
# How many days Insights shows by default, and how many days its counts are kept.
INSIGHT_DAYS = 30
INSIGHT_DAYS_KEPT = 365
RUNS_PER_KEY = 1_000
RECEIPTS_PER_RUN = 1_000
RECEIPTS_PER_KEY = 30_000
RUNS_PER_PROJECT = 20_000
RECEIPTS_PER_PROJECT = 300_000

BODY_BYTES = 2 * MIB
# A request's body can be six times the size of its file, because JSON may escape `A` as \u0041.
FILE_BODY_BYTES = 6 * DOCUMENT_BYTES + MIB
JSON_DEPTH = 64
BODY_VALUES = 500_000

UPLOAD_BYTES = 20 * MIB
UPLOAD_FILES = 500
UPLOAD_NAME_CHARS = 255
IMPORT_VALUES = 2_000_000
IMPORT_BRACKETS = 1_000_000
IMPORT_MARKS = 1_000_000
# The total length of all earlier file versions in an uploaded export, once they are rebuilt.
IMPORT_HISTORY_CHARS = 100_000_000
HTML_TAGS = 2_000_000
DOCX_TAGS = 500_000
DOCX_UNPACKED_BYTES = 100 * MIB
CONVERSION_SECONDS = 30
CONVERSION_BYTES = 1024 * MIB
CONVERSIONS_AT_ONCE = 2
