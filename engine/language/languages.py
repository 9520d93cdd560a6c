"""The language of a text, told by its script and by its commonest words."""

import re
from collections import Counter
from functools import lru_cache

ENGLISH = "English"
MAX_READ = 2_000  # Characters. More would not change the answer.

_WORDS = {
    ENGLISH: "the and you your to of is it for that this with have has was are my we our can will"
    " not be please thanks thank from at if what how when where why would could do does did i a in"
    " on me an but they he she been there which about get hi hello dear just or by as so no am",
    "German": "der die das und ich sie nicht ist ein eine einen mit für auf zu den dem wir ihre ihr"
    " mein meine mich mir habe haben kann können bitte danke vielen wie was wo wann noch auch von"
    " wird wurde sind bei uns es im in an am so guten hallo du dir deine oder aber",
    "French": "le la les et je vous est un une des du de pas pour que qui dans mon ma mes votre vos"
    " nous avec sur ce cette ai avez merci bonjour il elle au en ne mais où comment suis été à a on"
    " me peux pouvez quand",
    "Spanish": "el la los las y yo es un una de del no para que qué en mi mis su sus tu con por se"
    " lo gracias hola puedo puede puedes cómo cuándo dónde cuánto está pero muy ha he al a me si sí"
    " quiero tengo usted pedido",
    "Italian": "il lo la gli le e io è un una di del della non per che in mio mia suo sua tuo con"
    " grazie ciao buongiorno posso può come quando dove sono ho ha ma al a mi si ci da vorrei"
    " ordine",
    "Portuguese": "o a os as e eu é um uma de do da não para que em meu minha seu sua com por se"
    " obrigado obrigada olá posso pode como quando onde está mas no na ao você foi me pedido",
    "Dutch": "de het een en ik u je is niet van voor dat met op te mijn uw wij we zijn heb heeft"
    " kan kunt bedankt dank graag hoe wat waar wanneer nog ook maar naar er in hallo die wil bij",
    "Swedish": "och jag är en ett att det inte för på med min mitt din ditt vi har kan tack hej hur"
    " vad när var till av som om i du ni den",
    "Danish or Norwegian": "og jeg er en et at det ikke for på med min mit mitt din dit vi har kan"
    " tak takk hej hei hvordan hvad hva hvor til af av som om i du den å",
    "Polish": "i nie jest się na w z że do to mój moje moja czy jak kiedy gdzie dziękuję dziękujemy"
    " proszę dzień dobry mogę można dla ale od po jeszcze zamówienie",
    "Turkish": "ve bir bu için ile ben benim değil mi mı mu nasıl ne nerede merhaba teşekkür"
    " teşekkürler ederim ederiz lütfen var yok çok ama de da",
    "Finnish": "ja on ei en että se minä minun olen ole mutta kun missä milloin miten mitä voinko"
    " voitteko kiitos hei tilaus tilaukseni vielä haluan haluaisin tämä myös",
    "Czech or Slovak": "a je se sa na že to jsem jste není nie moje můj mou kde kdy kedy jak ako"
    " prosím děkuji ďakujem dobrý den deň objednávka objednávku ještě ešte ale bych",
    "Hungarian": "a az és nem hogy egy van még meg is de hol mikor hogyan kérem köszönöm szeretném"
    " szeretnék jó napot üdvözlettel rendelésem már csak",
    "Romanian": "și şi nu este în la cu de pe o un am mea meu că să vă rog mulțumesc bună ziua unde"
    " când cum comanda pentru încă dar",
    "Vietnamese": "tôi của và là không có được cho bạn xin chào cảm ơn đơn hàng khi nào ở đâu chưa",
    "Indonesian": "dan saya anda yang tidak untuk dengan ini itu di ke dari kami bisa apakah terima"
    " kasih sudah belum akan ada",
}
_KNOWN = {language: frozenset(words.split()) for language, words in _WORDS.items()}
# Several languages may share a script. Kana comes before Han, because Japanese uses both.
_SCRIPTS = {
    "Japanese": "\u3041-\u30ff",
    "Chinese": "\u3400-\u9fff",
    "Korean": "\uac00-\ud7a3",
    "a language in Cyrillic": "\u0400-\u04ff",
    "Greek": "\u0370-\u03ff",
    "Hebrew": "\u05d0-\u05ea",
    "a language in Arabic script": "\u0620-\u06d3",
    "a language in Devanagari": "\u0900-\u097f",
    "Thai": "\u0e01-\u0e5b",
}
_NOT_PROSE = re.compile(r"(?<!\S)\S*[@/]\S*")
_LATIN_WORD = re.compile(r"[a-zà-ɏ]+(?:['’][a-z]{1,2}\b)?")


@lru_cache(64)
def language_of(text: str) -> str:
    """Its name, or nothing if the text is too short or too mixed to tell."""
    text = _NOT_PROSE.sub(" ", text[:MAX_READ].lower())
    latin = [re.split("['’]", word)[0] for word in _LATIN_WORD.findall(text)]
    if not text.isascii():
        letters = {name: len(re.findall(f"[{each}]", text)) for name, each in _SCRIPTS.items()}
        if sum(letters.values()) >= max(4, 2 * len(latin)):
            return "Japanese" if letters["Japanese"] > 1 else max(letters, key=letters.__getitem__)
    hits = Counter({name: len(known.intersection(latin)) for name, known in _KNOWN.items()})
    (best, most), (second, _) = hits.most_common(2)
    # Only the words that the two likeliest languages do not share can decide between them.
    own, rival = (_KNOWN[best] - _KNOWN[second]), (_KNOWN[second] - _KNOWN[best])
    lead, against = len(own.intersection(latin)), len(rival.intersection(latin))
    is_usual = most >= len(set(latin)) / 10  # An unknown language shares a few words by chance.
    return best if is_usual and lead >= max(2, 2 * against + 1) else ""


def is_foreign(text: str) -> bool:
    """Whether a text is surely not English, even if `language_of` cannot name its language."""
    words = re.findall(r"[^\W\d_]+", _NOT_PROSE.sub(" ", text[:MAX_READ]))
    lower, english = {word.lower() for word in words}, _KNOWN[ENGLISH]
    if len(words) < 2 or any(len(word) > 2 for word in lower & english):
        return False
    common = max(len(lower & known - english) for known in _KNOWN.values())
    # A name may have an accent in any language.
    accented = sum(not word.isascii() and not word.istitle() for word in words)
    return common > 1 or (accented > 0 and not lower & {"is", "my", "it", "of"}) or len(lower) > 14
