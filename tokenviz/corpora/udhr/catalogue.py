"""What we know about the UDHR files that their own index doesn't say."""

# Translations with a passage missing or repeated, or whose article lengths don't follow English's.
# Checking means parsing every file, so the result is kept here; test_udhr.py recomputes it.
_UNSOUND = """
    014 020 ace acu ame amr bam bem bho bin blt boa btb cab cbs cbu cic cjk csa csw dag ddn eve
    ewe fij gkp hlt huu ido ike jiv kal kbp kha kmb koo kqn kri kwi lia lot loz lug lun lus mag
    mai mam mcd mcf miq mos mri mxv nba nhn nku not nym nyn ojb oki oss pis piu pnb pon prq quc
    quz qvc qvm qxa qxu san shk shp tbz tca tem tob tpi tso_ZW tsz tuk_cyrl umb ura vec wwa yad
    ykg
"""
UNSOUND = frozenset(_UNSOUND.split())

# The older Thai file has an editor's corrections in brackets; tha2 is clean.
SUPERSEDED = frozenset({"tha"})

# Their premiums are 25 to 75% above those measured on FLORES-200.
READS_HIGH = frozenset({"nld", "tam", "mya", "bod", "hau_NG", "tel", "amh", "yor"})

# Everyday names for languages that the index lists under a technical name.
NAMES = {
    "als": "Albanian",
    "arb": "Arabic",
    "azj_cyrl": "Azerbaijani (Cyrillic)",
    "azj_latn": "Azerbaijani",
    "ban": "Balinese",
    "bel": "Belarusian",
    "bod": "Tibetan",
    "cat": "Catalan",
    "cmn_hans": "Chinese",
    "cmn_hant": "Chinese (Traditional)",
    "deu_1901": "German (1901 spelling)",
    "deu_1996": "German",
    "div": "Dhivehi",
    "ell_monotonic": "Greek",
    "gax": "Oromo",
    "gug": "Guaraní",
    "hat_kreyol": "Haitian Creole",
    "hat_popular": "Haitian Creole (popular)",
    "khk": "Mongolian",
    "khm": "Khmer",
    "kin": "Kinyarwanda",
    "kir": "Kyrgyz",
    "nob": "Norwegian (Bokmål)",
    "nno": "Norwegian (Nynorsk)",
    "pan": "Punjabi",
    "pes_1": "Persian",
    "plt": "Malagasy",
    "ron_2006": "Romanian",
    "sun": "Sundanese",
    "tgk": "Tajik",
    "tha2": "Thai",
    "tir": "Tigrinya",
    "uzn_cyrl": "Uzbek (Cyrillic)",
    "uzn_latn": "Uzbek",
    "ydd": "Yiddish",
    "yue": "Cantonese",
    "zgh": "Standard Moroccan Tamazight",
}

# The translation for each standard code that the index lacks, or gives to several translations.
# Most are macrolanguages, whose members the index lists apart, or ISO 639-2's library codes.
_CODES = """
    als:sqi,alb arb:ara ayr:aym azj_latn:aze bod:tib bos_latn:bs,bos ccx:zha ces:cze ckb:kur
    cmn_hans:zho,chi,zh-cn cmn_hant:zh-tw,zho-hant cym:wel deu_1996:ger ell_monotonic:gre eus:baq
    fra:fre gax:orm gug:grn hau_NG:ha,hau heb:iw hye:arm isl:ice kat:geo khk:mon kng:kon mkd:mac
    mly_latn:ms,msa,may,zlm mya:bur nep:ne nld:dut nob:no,nor pbu:ps,pus pes_1:fa,fas,per plt:mlg
    ron_2006:rum slk:slo src:srd swh:swa uzn_latn:uz,uzb ydd:yid
"""
KEYS_BY_CODE = {
    code: key
    for key, codes in (entry.split(":") for entry in _CODES.split())
    for code in codes.split(",")
}

# ISO 639-3 codes that FLORES or NTREX use for a group whose members the index lists apart.
LANGUAGE_GROUPS = ("aze", "fas", "msa", "sqi", "swa", "uzb", "zho")

# By ISO 15924 code.
SCRIPTS = {
    "Adlm": "Adlam",
    "Arab": "Arabic",
    "Armn": "Armenian",
    "Beng": "Bengali",
    "Cakm": "Chakma",
    "Cher": "Cherokee",
    "Cyrl": "Cyrillic",
    "Deva": "Devanagari",
    "Ethi": "Ethiopic",
    "Geor": "Georgian",
    "Grek": "Greek",
    "Gujr": "Gujarati",
    "Guru": "Gurmukhi",
    "Hang": "Hangul",
    "Hani": "Han",
    "Hans": "Simplified Han",
    "Hant": "Traditional Han",
    "Hebr": "Hebrew",
    "Jpan": "Kanji and kana",
    "Khmr": "Khmer",
    "Knda": "Kannada",
    "Lana": "Tai Tham",
    "Laoo": "Lao",
    "Latn": "Latin",
    "Mlym": "Malayalam",
    "Mymr": "Myanmar",
    "Sinh": "Sinhala",
    "Syrc": "Syriac",
    "Taml": "Tamil",
    "Telu": "Telugu",
    "Tfng": "Tifinagh",
    "Thaa": "Thaana",
    "Thai": "Thai",
    "Tibt": "Tibetan",
    "Vaii": "Vai",
    "Yiii": "Yi",
}
