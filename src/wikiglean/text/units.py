"""Units of measure, each as a multiple of one base unit of its dimension."""

from functools import cache
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    factor: float
    offset: float = 0  # added after multiplying
    is_label: bool = False  # as in "3rd" or "EF3", which are never rounded


# Spellings are in lower case, and "_" is a space. "*" stands for the endings of `_ENDINGS`.
# Symbols come first; then English, German, French, Spanish, Russian and Japanese, after each "|".
_UNITS = {
    Unit(
        "length", 0.001
    ): "mm|millimetre* millimeter*|millimeter*|millimètre*|milímetro*|мм миллиметр*|ミリメートル ミリ",
    Unit(
        "length", 0.01
    ): "cm|centimetre* centimeter*|zentimeter*|centimètre*|centímetro*|см сантиметр*|センチメートル センチ",
    Unit("length", 1): "m|metre* meter*|meter*|mètre*|metro*|м метр*|メートル",
    Unit(
        "length", 1000
    ): "km|kilometre* kilometer*|kilometer*|kilomètre*|kilómetro*|км километр*|キロメートル",
    Unit("length", 0.0254): "|inch inches|zoll|pouce*|pulgada*|дюйм*|インチ",
    Unit("length", 0.3048): "ft|foot feet|fuß|pied*|pie*|фут*|フィート",
    Unit("length", 0.9144): "yd|yard*|yard*|yard*|yarda*|ярд*|ヤード",
    Unit("length", 1609.344): "|mi mile*|meile*|mile*|milla*|миля мили миль|マイル",
    Unit("length", 1852): "nmi|nautical_mile*|seemeile*||||海里",
    Unit(
        "area", 1
    ): "m2 m²|square_metre* square_meter* sq_m|quadratmeter*|mètres_carrés|metros_cuadrados|м² м2|平方メートル",
    Unit(
        "area", 1e6
    ): "km2 km²|square_kilometre* square_kilometer* sq_km square_km|quadratkilometer*|kilomètres_carrés"
    "|kilómetros_cuadrados|км² км2 квадратных_километр*|平方キロメートル",
    Unit("area", 1e4): "|ha hectare*|ha hektar*|ha hectare*|hectárea*|га гектар*|ha ヘクタール",
    Unit("area", 4046.856): "|acre*|acre*|acre*|acre*|акр*|エーカー",
    Unit("area", 0.092903): "|sq_ft square_foot square_feet square-foot|||||",
    Unit("area", 2589988): "|sq_mi square_mile*|quadratmeile*||millas_cuadradas||",
    Unit("volume", 1): "|litre* liter*|liter*|litre*|litro*|литр*|リットル",
    Unit(
        "volume", 1000
    ): "m3 m³|cubic_metre* cubic_meter*|kubikmeter*|mètres_cubes|metros_cúbicos|м³ м3|立方メートル",
    Unit("volume", 3.785): "|gallon*|||||",
    Unit("volume", 28.317): "|cu_ft cubic_foot cubic_feet|||||",
    Unit("mass", 1e-6): "mg|milligram*|milligramm|milligramme*|miligramo*|мг|",
    Unit("mass", 0.001): "g|gram*|gramm|gramme*|gramo*|грамм*|グラム",
    Unit("mass", 1): "kg|kilogram* kilo*|kilogramm|kilogramme*|kilogramo* kilo*|кг килограмм*|キログラム",
    Unit("mass", 1000): "t|tonne* metric_ton*|tonne*|tonne*|tonelada*|т тонн*|トン",
    Unit("tons", 1): "|ton* long_ton* short_ton*|||||",  # of several sizes, so never converted
    Unit("mass", 0.453592): "lb lbs|pound*|||libra*|фунт*|",
    Unit("mass", 0.02835): "oz|ounce*|||||",
    Unit("speed", 1): "km/h kph|kilometres_per_hour kilometers_per_hour||||км/ч|",
    Unit("speed", 1.609344): "mph|miles_per_hour miles_an_hour|||||",
    Unit("speed", 3.6): "m/s|metres_per_second meters_per_second||||м/с|",
    Unit("speed", 1.852): "kn|knot* kt|knoten|nœud*|nudo*|узла узлов|ノット",
    Unit("temperature", 1): "°c °_c ºc ℃|degrees_celsius degrees_c|grad_celsius|degrés_celsius||°с|",
    Unit("temperature", 5 / 9, -160 / 9): "°f °_f ºf ℉|degrees_fahrenheit degrees_f|||||",
    Unit("power", 1): "kw|kilowatt*|kilowatt|||квт|",
    Unit("power", 1000): "mw|megawatt*|megawatt|||мвт|",
    Unit("power", 0.7457): "hp|horsepower|||||",
    Unit("time", 1 / 86400): "|second*|sekunde*|seconde*|segundo*|секунд*|秒",
    Unit("time", 1 / 1440): "min|minute*|minute*|minute*|minuto*|минут*|分間",
    Unit("time", 1 / 24): "|hour*|stunde*|heure*|hora*|час*|時間",
    Unit("time", 1): "|day*|tag*|jour*|día*|день дня дней суток|日間",
    Unit("time", 7): "|week*|woche*|semaine*|semana*|неделя недели недель|週間",
    Unit("time", 30.44): "|month*|monat*|mois|mes meses|месяц* месяцев|か月 ヶ月 カ月",
    Unit("time", 365.25): "|year*|jahr*|an* année*|año*|лет год года|年間 歳",
    Unit("time", 3652.5): "|decade*|jahrzehnt*|décennie*|década*||",
    Unit("percent", 1): "% ％|percent per_cent|prozent|pour_cent|por_ciento|процент*|パーセント",
    Unit("dollars", 1): "$ usd|dollar*|dollar* us-dollar|dollar* de_dollars|dólares de_dólares|доллар*|ドル",
    Unit("euros", 1): "€ eur|euro*|euro*|euro* d'euros d’euros|euro* de_euros|евро|ユーロ",
    Unit("sterling", 1): "£ gbp||||||",
    Unit("yen", 1): "¥|yen|yen|yen*|yenes|иен|円",
    Unit("roubles", 1): "₽|rouble* ruble*|rubel|rouble*|rublo*|руб рубля рублей|ルーブル",
}
_ENDINGS = {
    "en": ("", "s"),
    "de": ("", "e", "n", "en"),
    "fr": ("", "s"),
    "es": ("", "s"),
    "ru": ("", "а", "ы", "у", "ов", "ах", "ами"),
    "ja": ("",),
}


@cache
def units(language: str) -> dict[str, Unit]:
    """By spelling. Other languages have the symbols alone."""
    found: dict[str, Unit] = {}
    for unit, spellings in _UNITS.items():
        symbols, *names = spellings.split("|")
        own = dict(zip(_ENDINGS, names, strict=True)).get(language, "")
        for spelling in f"{symbols} {own}".split():
            stem = spelling.rstrip("*").replace("_", " ")
            endings = _ENDINGS[language] if spelling.endswith("*") else ("",)
            found |= {stem + ending: unit for ending in endings}
    return found
