"""What a column's header says: the quantity and its unit."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from pydcg.io.logs.options import SPEED_UNITS

_PER = r" ?(?:/|per|p| ) ?"
_HOUR, _SECOND = r"(?:h|hr|hour|t|u|std|tim|sa|saat|小时|时)", r"(?:s|sec|second|sek|秒)"

# For each quantity: unit -> (its spellings, the factor to pydcg's unit).
_SPEED_SPELLINGS = {
    "km/h": rf"(?:km|kilomet(?:er|re)s?|公里|千米)(?:{_PER})?{_HOUR}|kph",
    "mph": rf"m ?ph|(?:mi|miles?){_PER}{_HOUR}",
    "m/s": rf"(?:m|met(?:er|re)s?|米)(?:{_PER})?{_SECOND}(?! ?(?:[2²^/]|-2))",
    "knots": r"knots?|kts?|kn",
    "ft/s": rf"(?:ft|feet){_PER}{_SECOND}|fps",
}
UNITS: dict[str, dict[str, tuple[str, float]]] = {
    "speed": {
        **{unit: (_SPEED_SPELLINGS[unit], factor) for unit, factor in SPEED_UNITS.items()},
        "cm/s": (rf"cm{_PER}{_SECOND}", 0.036),
        "mm/s": (rf"mm{_PER}{_SECOND}", 0.0036),
    },
    "time": {
        "ms": (r"ms|毫秒|msecs?|millis|milli ?seconds?", 1e-3),
        "µs": (r"[uµμ]s|usecs?|micros|micro ?seconds?", 1e-6),
        "ns": (r"ns|nanos|nano ?seconds?", 1e-9),
        "s": (r"s|secs?|second[se]?s?|sek(?:unden|under)?|segundos|秒", 1.0),
        "min": (r"mins?|minutes?", 60.0),
        "h": (r"h|hrs?|hours?", 3600.0),
    },
    "grade": {
        "%": (r"%|pct|percent", 0.01),
        "degrees": (r"°|deg|degrees?", math.pi / 180),
        "rise over run": (r"cyc|-|m/m|ratio|fraction|rad", 1.0),
    },
    "altitude": {
        "m": (r"m|米|met(?:er|re)s?", 1.0),
        "ft": (r"ft|feet", 0.3048),
        "mm": ("mm", 0.001),
        "cm": ("cm", 0.01),
        "km": ("km", 1000.0),
    },
    "fuel_rate": {
        "l/h": (rf"(?:l|lit(?:er|re)s?){_PER}{_HOUR}", 1.0),
        "US gal/h": (rf"gal(?:lons?)?{_PER}{_HOUR}|gph", 3.785411784),
        "ml/s": (rf"(?:cc|ml|cm ?[3³]){_PER}{_SECOND}", 3.6),
        "ml/min": (rf"(?:cc|ml){_PER}min", 0.06),
    },
    "air_flow": {"g/s": (rf"g{_PER}{_SECOND}", 1.0), "kg/h": (rf"kg{_PER}{_HOUR}", 1 / 3.6)},
    "rpm": {"1/min": (r"rpm|1/min|r/min", 1.0)},
    "pedal": {"%": (r"%|pct|percent", 1.0)},
    "torque": {"Nm": (r"n ?m", 1.0)},
}
UNITS["speed_limit"] = UNITS["speed"]
UNITS["fuel_mass_rate"] = UNITS["air_flow"]

_SPEED = (
    r"(?:veh|vehicle|gps|gnss|obd|can|ground|wheel|car)?(?:speeds?|spd)|velocit(?:y|ies)|vel|v|vx|"
    r"vss|sog|\w{0,20}geschw(?:indigkeit)?|vitesse|\w{0,20}hastighet|fart|velocidade?|"
    r"velocit[aà]|snelheid|h[\u0131i]z|\w{0,9}(?:车速|車速|速度|时速)"
)
_DERIVED = (
    r"average|avg|ave|mean|max|maximum|minimum|accuracy|error|variance|variation|std|valid|"
    r"difference|diff|delta|moy(?:enne)?|maximale?|media|promedio|m[aá]xima|"
    r"(?:durchschnitt|höchst|mittel|mittlere|medel|snitt|genomsnitt|maxhast)\w{0,30}|"
    r"\w{0,9}(?:平均|最高|最大|累计)\w{0,9}"
)
_OTHER_UNITS = (
    r"k?w|kwh|hp|amps?|volts?|nm|k?pa|bar|psi|hz|rpm|1/min|u/min|tr/min|r/min|°c|"
    r"m/s ?\^?2|rad/s|deg/s|°/s"
)
_TIME_UNITS = "|".join(spellings for spellings, _ in UNITS["time"].values())
_ID = r"(?: ?(?:id|no|nr|num|number|nummer|name|index|idx|code|key|label))"
_TRIP = r"trip|track|journey|ride|session|trajectory|fahrt|trajet|viaje|resa"
_VEHICLE = (
    r"veh(?:icle)?|car|bus|truck|taxi|driver|device|fahrzeug|fahrer|v[eé]hicule|veh[ií]culo|"
    rf"fordon|{_TRIP}"
)
# For each quantity: words that name it, and words that mean something else.
_WORDS = {
    "speed": (
        _SPEED,
        rf"{_DERIVED}|{_OTHER_UNITS}|%|total|min|limite?|límite|engine|eng|mot(?:or|eur)|wind|fan|"
        r"time|set|relative|cruise|vert|vertical|lateral|vy|vz|shaft|turbine|turbo|angular|rad|acc|accel|"
        r"acceleration|voltage|battery|climb|vent|viento|rotation|"
        r"(?:wind|vind|motor|winkel|gier)\w{0,30}|\w{0,9}(?:加速度|角速度|发动机|电机|风)\w{0,9}",
    ),
    "time": (
        r"(?:date|gps|utc|unix|local)?time(?:stamp)?s?|utc|epoch|elapsed|"
        rf"^t(?: in)?(?: (?:{_TIME_UNITS}|rel|abs|total|sim|gps))?$|"
        r"(?:mess|uhr|system|relativ)?zeit(?:stempel|punkt)?|temps|heure|horodatage|"
        r"tid(?:punkt|sstämpel)?|klockslag|tiempo|hora|tempo|tijd|saat|zaman|\w{0,9}(?:时间|時間|时刻)戳?",
        rf"{_DERIVED}|step|zone|duration|since|run|trip|lap|confirmed|kph|mph|km|mile|injection",
    ),
    "seconds": (
        r"secs?|seconds|millis|milliseconds|sekunden|sekunder|secondes|segundos|"
        r"time since (?:\w{1,9} )?start|trip time|time trip|run ?time",
        r"per|met(?:er|re)s?|m|g|step|delta",
    ),
    "date": (r"date|datum|day|fecha|tarih|日期", r"time"),
    "latitude": (r"lat|latitude?|breitengrad|enlem|纬度", r"acc\w*|g|vel\w*|speed"),
    "longitude": (
        r"lon|lng|long|longt?itude?|längengrad|boylam|经度",
        r"acc\w*|g|vel\w*|speed|term",
    ),
    "grade": (
        r"grade|^grad(?= %|$)|slope|gradient|incline|steigung|pente|pendiente|lutning|坡度",
        rf"{_DERIVED}|{_OTHER_UNITS}",
    ),
    "altitude": (
        r"alt|altitude?|ele|elev|elevation|höhe|hoehe|höjd|海拔|海拔高度|高程",
        rf"{_DERIVED}|{_OTHER_UNITS}|%|a|aux|gain|current|power|load|total",
    ),
    "speed_limit": (r"speed ?limit|tempolimit|limite de vitesse|hastighetsgräns|限速", _DERIVED),
    "fuel_rate": (r"fuel", rf"{_DERIVED}|total|level|trim|press\w*"),
    "fuel_mass_rate": (r"fuel", rf"{_DERIVED}|level|trim|press\w*"),
    "air_flow": (r"air ?flow|maf", _DERIVED),
    "rpm": (r"rpm|engine speed", rf"{_DERIVED}|wheel|fan|turbo|target"),
    "pedal": (r"pedal|accel(?:erator)? pos\w*", rf"{_DERIVED}|brake|clutch"),
    "torque": (r"torque", rf"{_DERIVED}|ref\w*"),
    "vehicle": (
        rf"^(?:(?:id|no|nr) )?(?:{_VEHICLE}){_ID}?$|(?:{_VEHICLE}){_ID}$|vin|imei|plate|"
        r"kennzeichen|immatriculation|matr[ií]cula|(?:车辆|行程)(?:编号| id)|车牌号?",
        "$^",
    ),
    "trip": (rf"(?:{_TRIP}|run|cycle|test|lap|tag|行程\w{{0,2}}){_ID}?", "$^"),
    "label": (rf"(?:\w{{0,20}}{_ID}|run|cycle|test|unit|object|agent|user|file|编号)$", "$^"),
    "signal_name": (r"pid|signal|name|parameter|channel|sensor|variable|key|measurement", "$^"),
    "signal_value": (r"value|val|wert", "$^"),
    "signal_unit": (r"units?", "$^"),
}
_FILLER = re.compile(
    rf"\b(?:{_SPEED}|vehicle|veh|car|sensor|instantaneous|actual|act|in|cyc|du|de|del|"
    r"v[eé]hicule|veh[ií]culo|fahrzeug|fzg)\b"
)
_SOURCE = r"(?:gps|gnss|obd|can|wheel|ground)(?:speeds?|spd)?"
_TARGET = r"target|desired|demand|ref|reference|schedule|soll\w{0,30}|consigne|目标\w{0,9}"
_BRACKETS = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_FACTOR = re.compile(
    r"\s*(\d*[.,]?\d+(?:e-?\d)?)(?:/([1-9]\d*))?[ x×*·]*([^\d/^].*)", re.IGNORECASE
)
# A factor that may multiply the values or the unit, as in `km/h x 10` or `time_10ms`.
_UNCLEAR_FACTOR = re.compile(r"(?:(?<![a-z])x|[×*/]) ?10+(?!\w)|_(?:10+|0[._]?0*1)(?:m?s|k[mp]h)\b")
_BETWEEN_WORDS = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z]|[A-Z]{3})|(?<=[A-Z]{3})(?=[A-Z][a-z])|"
    r"(?<=[A-Za-z])(?=[\u4e00-\u9fff])|(?<=[\u4e00-\u9fff])(?=[A-Za-z])"
)


class Header(NamedTuple):
    """The quantities that a header may name.

    Attributes:
        rank: Of a speed: 0 if nothing is said of its source, 2 if it is a target, and otherwise 1.
        by_caller: Whether the caller stated the unit, which then is not questioned.
        unit_text: The text that states the unit, where that is the caller's or the cells'.
    """

    text: str
    words: str
    quantities: frozenset[str]
    rank: int
    by_caller: bool = False
    unit_text: str = ""

    @property
    def by_satellite(self) -> bool:
        """Whether it names a GPS, which lags and fails in tunnels as a wheel sensor does not."""
        return "gps" in self.words or "gnss" in self.words

    @property
    def has_unknown_unit(self) -> bool:
        """Whether text in brackets may be a unit. Ask this only where `unit` finds none."""
        remarks = (_words(text) for text in _BRACKETS.findall(self.text[:200]))
        return self.has_factor or any(text and not _has(_SOURCE, text) for text in remarks)

    @property
    def has_factor(self) -> bool:
        """Whether a number may scale the unit."""
        text = self.text[:200].lower()
        scaled = (re.search(r"\d", _words(x)) for x in _BRACKETS.findall(text))
        return not self.by_caller and bool(_UNCLEAR_FACTOR.search(text) or any(scaled))

    def unit(self, quantity: str) -> tuple[str, float] | None:
        """The stated unit, and its factor to pydcg's. `[0.1 km/h]` is a unit too."""
        return _unit(self.words, self.unit_text or self.text[:200], quantity)


@lru_cache(maxsize=16384)
def _unit(words: str, text: str, quantity: str) -> tuple[str, float] | None:
    for unit, (spellings, factor) in UNITS[quantity].items():
        if not _has(spellings, words):
            continue
        for bracket in _BRACKETS.findall(text):
            rest, count = re.subn(rf"(?<![^ ])(?:{spellings})(?![^ ])", "", _words(bracket))
            if count and re.search(r"\d", rest):
                scaled = _FACTOR.fullmatch(bracket)
                if scaled is None or not re.fullmatch(spellings, _words(scaled[3])):
                    return None
                scale = float(scaled[1].replace(",", ".")) / float(scaled[2] or 1)
                return (f"{scale:g} {unit}", scale * factor) if scale else None
        return None if _UNCLEAR_FACTOR.search(text.lower()) else (unit, factor)
    return None


@lru_cache(maxsize=16384)
def _has(pattern: str, words: str) -> bool:
    return re.search(rf"(?<![^ ])(?:{pattern})(?![^ ])", words) is not None


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    """`VehicleSpeed_kph` and `vehicle speed (KPH)` have the same words."""
    spaced = _BETWEEN_WORDS.sub(" ", unicodedata.normalize("NFKC", text[:200])[:200]).lower()
    spaced = re.sub(r"(km|mi?|ft|l|k?g)[ .·⋅*_]?(hr?|s)\^?[-−]1(?!\d)", r"\1/\2", spaced)
    spaced = re.sub(r"(?<=.)[\[(]v[\])]", " volts", spaced)
    spaced = re.sub(r"(?<=\d)(?=[a-z])|(?=%)|(?<=\w)-(?=[^\d])|(?<=datum)/|(?<=date)/", " ", spaced)
    return " ".join(re.sub(r"[^\w/%°^²-]|_", " ", spaced).split())


@lru_cache(maxsize=4096)
def header(text: str) -> Header:
    """Read a header."""
    words = _words(text)
    found = {q for q, (yes, no) in _WORDS.items() if _has(yes, words) and not _has(no, words)}
    units = "|".join(_SPEED_SPELLINGS.values())
    rest = _FILLER.sub("", re.sub(rf"(?<![^ ])(?:{units})(?![^ ])", "", words)).strip(" /-")
    if (
        words
        and not rest
        and _has(units, words)
        and words != "ms"
        and not _has(_WORDS["speed"][1], words)
    ):
        found.add("speed")  # `kph` and `cycMps` are speeds by their unit alone
    rank = 2 if _has(_TARGET, words) else int(bool(rest) or _has(_SOURCE, words))
    return Header(text, words, frozenset(found), rank)
