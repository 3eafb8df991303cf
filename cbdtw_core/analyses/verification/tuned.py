"""The verifier's constants, chosen on SVC2004. What is fitted is in calibration.json."""

PLACES = 160
"""How many instants of a signature are compared. More gain nothing."""
SMOOTHING = 1 / 200
"""The Gaussian's deviation, as a share of the writing: enough to hide a tablet's grid and its rate."""
TEMPO_SMOOTHING = 0.015
"""The same in seconds, for the tempo. A hand does nothing deliberate in less."""

WEIGHTS = {
    "x": 0.6,
    "y": 1.2,
    "velocity": 0.5,
    "direction": 1.1,
    "speed": 0.4,
    "acceleration": 0.5,
    "change of speed": 0.45,
    "turning": 0.5,
    "briskness": 0.7,
    "pressure": 0.8,
    "azimuth": 0.3,
    "altitude": 0.3,
}
"""What each feature counts for, at a size of about 1. The angles are coarse on most tablets, so they count least."""
DETOUR = 1.0
"""The cost of holding one signature still while the other goes on: about that of a usual match."""
REACH = PLACES // 3
"""How many places apart two matched ones may be."""

FLOOR = 0.05
"""The share of the mean cost that each place's gains, so that a few perfect matches cannot decide a geometric mean."""
COPY = 0.025
"""Two signatures whose lines lie closer than this share of their thickness are one recording.

A copy at half the rate has about 0.012, and the closest of 1,360 genuine pairs 0.039.
"""
STRAY = 3
"""A reference that is no signature is set aside if it is this many times as far from the rest as they are apart."""
DECISIVE = 10
"""The likelihood ratio that a verdict needs, either way."""
STRONGEST = 1000
"""No likelihood ratio goes beyond this or its inverse: a few thousand signatures cannot vouch for more."""
SLOWEST_RATE, FEWEST_SAMPLES = 35, 80
"""A recording with fewer samples, both a second and in all, misses movements of the hand: it cannot show a forgery."""
