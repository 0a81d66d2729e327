"""The words of small talk, which say little about the subject of a prompt."""

from functools import cache

from memory.common.vocabulary import Language
from memory.core.search.words.terms import searchable, terms

_ENGLISH = """
able above across actually add afternoon ago agree ahead allow almost along already alright although always
amazing another answer anymore anyone anything anyway anywhere apply approach around ask away awesome back
bad basically become begin behind believe best better big bit both bottom break brief briefly bring broke bye
call came care carry case cause certain change check cheers clear come complete confirm consider continue
cool correct couple current currently day decide definitely describe detail didn difference different
difficult doesn done down earlier early easy eight either else end enough entire even evening ever every
everyone everything exactly example excellent expect explain explanation fact fail fair far feel few fifth
figure finally find fine finish first five fix follow forget forward four fourth friday full further general
get give go going gonna good great guess half happen happy hard hello help hey hi high hmm hold home hope
hour however huh idea important indeed instead interesting isn issue keep kind know large last late later
least leave less let life like likely line little ll long look lot love low main make many matter may maybe
mean meeting mind minute moment monday month morning move much must near need never nevermind new next nice
night nine no nobody none nope not nothing now number obviously off often oh ok okay old once one only oops
open option otherwise out over own part people perfect perhaps piece place plan please point possible pretty
previous probably problem proceed put question quick quickly quite rather read ready real really reason redo
remember rest retry revert right run same saturday say second see seem sense seven several shall short
shorter show side simple simply since six skip small someone something sometimes soon sorry sort sound start
step still stop stuff suggest summarize sunday suppose sure take talk tell ten thank thanks thing think third
though three through thursday time today together tomorrow tonight top true try tuesday turn two under
understand undo until up use usual usually version wait want wasn way wednesday week weekend weekly well
whatever whether whole wish within without won wonder word work world worth wouldn wow write wrong yeah year
yep yes yesterday yet
"""
# Search drops only English stop words, so these lists have the other languages' stop words too.
_FRENCH = """
accord ai aller allez alors annule après arrête attends au aujourd aussi autre avec beaucoup bien bon bonjour
bonne ce cela cette comme comment continue dans de demain des donc du elle en encore essaie est et faire fais
faut hui il je journée la le les maintenant mais marche merci moi ne non nous ou oui par parfait pas peux
plaît plus pour pourquoi que qui quoi revoir rien salut se si suis super sur te toujours tout très tu un une
va vas voilà vous ça être
"""
_GERMAN = """
aber alles also auch auf aus bis bitte da dank danke dann das dem den der die dir doch du ein eine einmal es
für ganz geht genau gut guten hallo hat heute ich im immer ist ja jetzt kannst kein klar los mach machen mal
mir mit morgen nein nicht nichts noch nochmal nur oder passt prima schon schön sehr sie sieht sind stopp
super tschüss und versuch vielen von war warte warum weiter wie wir zu
"""
_RUSSIAN = """
без большое бы вот все вы где да давай дальше делай для до его если есть еще же за завтра здравствуйте из или
как когда ладно мне можно мы на надо не нет но ну ок он от отлично по подожди пожалуйста пока понятно
попробуй почему привет продолжай раз сделай сегодня спасибо стоп так теперь то ты уже хорошо что это этом
"""
_SPANISH = """
acuerdo adelante adiós ahora al algo así bien buenas bueno buenos claro como con continúa de del días el en
es eso espera esta esto favor genial gracias hasta hay haz hazlo hola hoy intenta la las listo lo los luego
mañana mi muchas muy más nada otra para perfecto pero por porque puedes que se si sigue sin son su también te
todo tu un una vale vamos venga vez ya yo
"""
_OTHER_LANGUAGES: dict[str, str] = {
    Language.FRENCH: _FRENCH,
    Language.GERMAN: _GERMAN,
    Language.RUSSIAN: _RUSSIAN,
    Language.SPANISH: _SPANISH,
}


@cache
def everyday_terms(language: str) -> frozenset[str]:
    """The terms of everyday words in English, and in a project's own language."""
    return frozenset(terms(searchable(_ENGLISH + _OTHER_LANGUAGES.get(language, ""))))
