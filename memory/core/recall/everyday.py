"""Words that say little about which subject a prompt is on."""

from memory.core.search.words.terms import stem

_WORDS = """
able above across actually add afternoon ago agree ahead allow almost along already alright although always
amazing another answer anymore anyone anything anyway anywhere apply approach around ask away awesome back
bad basically become begin behind believe best better big bit both bottom break brief briefly bring broke
bye call came care carry case cause certain change check cheers clear come complete confirm consider
continue cool correct couple current currently day decide definitely describe detail didn difference
different difficult doesn done down early earlier easy eight either else end enough entire even evening ever
every everyone everything exactly example excellent expect explain explanation fact fair far feel few fifth
figure finally find fine finish first five fix follow forget forward four fourth friday full further general
get give go going gonna good great guess half happen happy hard hello help hey hi high hmm hold home hope
hour however huh idea important indeed instead interesting isn issue keep kind know large last late later
least leave less let life like likely line little ll long look lot love low main make many matter may maybe
mean meeting mind minute moment monday month morning move much must near need never nevermind new next nice
night nine no nobody none nope not nothing now number obviously off often oh ok okay old once one only oops
open option otherwise out over own part people perfect perhaps piece place plan please point possible pretty
previous probably problem proceed put question quick quickly quite rather read ready real really reason redo
remember rest retry revert right run same saturday say second see seem sense seven several shall short shorter
show side simple simply since six skip small someone something sometimes soon sorry sort sound start step
still stop stuff suggest summarize sunday suppose sure take talk tell ten thank thanks thing think third
though three through thursday time today together tomorrow tonight top true try tuesday turn two under
understand undo until up use usual usually version wait want wasn way wednesday week weekend weekly well
whatever whether whole wish within without won wonder word work world worth wouldn wow write wrong yeah year
yep yes yesterday yet
"""

EVERYDAY = frozenset(map(stem, _WORDS.split()))
