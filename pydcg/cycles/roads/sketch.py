"""The outline of one drive over a road, from a rough speed profile through its traffic."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pydcg._core.arrays import Floats, Ints
from pydcg.cycles.roads.profiles import efforts_between, seconds_between, within_ramps
from pydcg.cycles.roads.traffic import Flow
from pydcg.cycles.space import StateSpace
from pydcg.measures.energy import midpoints
from pydcg.measures.outline import (
    EFFORTS,
    METRES,
    SHORTEST_CUT,
    STRETCH_SECONDS,
    Outline,
    unknown_stretches,
)
from pydcg.measures.states import KMH
from pydcg.trips.road import CHANCE, LONGEST, PLACE, SHORTEST, Road
from pydcg.trips.trip import MAX_SPEED

_SPACING = 20.0  # The distance between the places of a profile [m]. Closer ones cost more time.
_MARGIN = 3.0  # A drive may lie this far off its planned place, and still keep under each cap [m].
_SAME_STOP = 3.0  # Stops that lie closer together than this are one [m].
_CLEARANCE = 25.0  # A stop in traffic lies at least this far from the road's own stops [m].
_UNDER_THE_CAP = 0.96  # Cruising stays at this share of a cap, which leaves it room to waver.
_NOTABLE_CHANGE = 0.1  # A change of the cap by this share ends a stretch.


class Layout(NamedTuple):
    """A road at evenly spread places, and at each one where its cap changes.

    Attributes:
        place: [m]
        cap: The highest speed, with room to speed up and to slow down [km/h].
        turns: The places where the cap changes notably, or has a dip [m].
    """

    place: Floats
    cap: Floats
    turns: Floats


class Sketch(NamedTuple):
    """A drive's outline, with the top speed [km/h] and the last place [m] of each stretch."""

    outline: Outline
    ceilings: Floats
    ends: Floats


def layout_of(road: Road, allowed: Floats, space: StateSpace) -> Layout:
    """`allowed` is each section's highest speed [km/h]."""
    allowed = np.minimum(allowed, space.velocity.max() + space.grid.vel_res)
    firsts = np.flatnonzero(np.diff(allowed, prepend=0))
    edges, speeds = np.append(road.distance[firsts], road.length), allowed[firsts]
    # A cap also holds for one sample's step before and after its section. Otherwise the straight
    # line between two samples could pass over it.
    margins = _MARGIN + speeds / KMH * space.grid.ts
    starts, ends = np.clip([edges[:-1] - margins, edges[1:] + margins], 0, road.length)
    place = np.unique(np.concatenate([np.arange(0, road.length, _SPACING), starts, ends]))
    first = np.searchsorted(place, starts)
    counts = np.searchsorted(place, ends, side="right") - first
    covered = np.arange(counts.sum()) + np.repeat(first - np.cumsum(counts) + counts, counts)
    cap = np.full(place.size, np.inf)
    np.minimum.at(cap, covered, np.repeat(speeds, counts))
    cap = within_ramps(place, cap, space)
    slope = np.sign(np.diff(cap).round(6))
    is_turn = np.diff(slope) > 0  # A fall ends, or a rise begins.
    nearby = [np.interp(place[1:-1] + way, place, cap) for way in (-100, 100)]
    is_turn &= np.maximum(*nearby) > (1 + _NOTABLE_CHANGE) * cap[1:-1]
    return Layout(place, cap, place[1:-1][is_turn])


def sketch_of(
    road: Road,
    layout: Layout,
    flows: Mapping[float, Flow],
    start: float,
    space: StateSpace,
    rng: np.random.Generator,
) -> Sketch:
    """One drive. It meets each limit's flow from the share `start` of that flow's length on."""
    pace, unrest, in_traffic = _traffic(road, layout.place, flows, start)
    stops = _stops(road, in_traffic, space.grid.ts, rng)
    # A place between each two stops lets even the nearest ones be driven apart.
    added = np.union1d(stops[0], midpoints(stops[0]))
    place = np.union1d(layout.place, added)
    cap = np.interp(place, layout.place, layout.cap)
    speed = np.minimum(np.interp(place, layout.place, pace), _UNDER_THE_CAP * cap)
    at_stops = np.searchsorted(place, stops[0])
    speed[at_stops] = 0
    speed = within_ramps(place, speed, space)
    seconds = seconds_between(place, speed)
    time = _running(seconds)

    ends = _stretch_ends(time, at_stops, np.searchsorted(place, layout.turns))
    efforts = _running(efforts_between(speed, seconds))[:, ends]
    # Where a cap holds the traffic back, there is less speed to gain and to lose.
    calming = np.square(midpoints(np.minimum(layout.cap / pace, 1)))
    efforts += _running(calming * unrest)[:, np.searchsorted(layout.place, place[ends])]
    outline = unknown_stretches(ends.size)
    outline["seconds"] = np.diff(time[ends], prepend=0)
    # Where the traffic did less than its profile, the next stretches give that back.
    outline["efforts"] = np.diff(np.maximum.accumulate(efforts, axis=1), prepend=0).T
    outline["efforts"][:, METRES] = np.diff(place[ends], prepend=0)
    outline["end_speed"], outline["wait"] = speed[ends], 0
    outline["wait"][np.searchsorted(ends, at_stops)] = stops[1]
    ceilings = _UNDER_THE_CAP * np.append(0, np.maximum.reduceat(cap, ends[:-1]))
    return Sketch(outline, ceilings, place[ends])


def _traffic(
    road: Road, place: Floats, flows: Mapping[float, Flow], start: float
) -> tuple[Floats, Floats, Floats]:
    """What the flows hold along a road.

    That is the cruising speed at each place [km/h], the unrest between the places, and two rows:
    the stops' places [m] and their waits [s].
    """
    limits, lengths = road.limit[road.section_at(midpoints(place))], np.diff(place)
    gained, stops = np.zeros((1 + len(EFFORTS), lengths.size)), []
    for limit, flow in flows.items():
        cells = np.flatnonzero(limits == limit)
        edges = start * flow.edges[-1] + np.append(0, np.cumsum(lengths[cells]))
        rounds, along = np.divmod(edges, flow.edges[-1])
        for row, totals in zip(gained, (flow.clock, *flow.unrest), strict=True):
            row[cells] = np.diff(rounds * totals[-1] + np.interp(along, flow.edges, totals))

        waiting = np.flatnonzero(flow.wait)
        found = flow.edges[waiting + 1] + flow.edges[-1] * np.arange(rounds[-1] + 1)[:, None]
        is_met = (edges[0] < found) & (found < edges[-1])
        cell = np.searchsorted(edges, found[is_met]) - 1
        waits = np.broadcast_to(flow.wait[waiting], found.shape)[is_met]
        stops.append([place[cells[cell]] + found[is_met] - edges[cell], waits])
    slowness = np.maximum(gained[0] / lengths / KMH, 1 / MAX_SPEED)
    pace = 1 / midpoints(np.concatenate([slowness[:1], slowness, slowness[-1:]]))
    return pace, gained[1:], np.hstack(stops)


def _running(parts: Floats) -> Floats:
    """The totals along the last axis, from zero."""
    totals = np.zeros((*parts.shape[:-1], parts.shape[-1] + 1))
    np.cumsum(parts, axis=-1, out=totals[..., 1:])
    return totals


def _stops(road: Road, in_traffic: Floats, ts: float, rng: np.random.Generator) -> Floats:
    """Two rows: the places [m] and waits [s] of one drive's stops, its start and end included.

    The measured trips stopped at bus stops and traffic lights too. So the road's own stops take
    the place of as many stops in traffic.
    """
    own = road.stops[rng.random(len(road.stops)) < road.stops[:, CHANCE]]
    waits = ts * np.ceil(rng.uniform(own[:, SHORTEST], own[:, LONGEST]) / ts - 1e-9)
    planned = np.array([[0, *own[:, PLACE], road.length], [ts, *np.maximum(waits, ts), ts]])
    on_the_way = np.count_nonzero((own[:, PLACE] > 0) & (own[:, PLACE] < road.length))
    in_traffic = in_traffic[:, rng.permutation(in_traffic.shape[1])[on_the_way:]]
    after = np.searchsorted(planned[0], in_traffic[0]).clip(1, planned.shape[1] - 1)
    room = np.minimum(planned[0, after] - in_traffic[0], in_traffic[0] - planned[0, after - 1])
    stops = np.hstack([planned, in_traffic[:, room >= _CLEARANCE]])
    places, waits = stops[:, stops[0].argsort(kind="stable")]

    firsts, last = [], -np.inf
    for k, place in enumerate(places.tolist()):
        if place >= last + _SAME_STOP:
            firsts.append(k)
            last = place
    merged = np.array([places[firsts], np.add.reduceat(waits, firsts)])
    merged[0, -1] = road.length
    return merged


def _stretch_ends(time: Floats, stops: Ints, turns: Ints) -> Ints:
    """Each stretch's last place: at the stops, at turns of the cap, and after about a minute."""
    after = np.searchsorted(stops, turns).clip(1, stops.size - 1)
    room = np.minimum(time[stops[after]] - time[turns], time[turns] - time[stops[after - 1]])
    kept, last = [], -np.inf
    for turn in turns[room >= SHORTEST_CUT].tolist():
        if time[turn] >= last + SHORTEST_CUT:
            kept.append(turn)
            last = time[turn]
    ends = np.union1d(stops, np.array(kept, np.intp))
    parts = np.maximum(np.rint(np.diff(time[ends]) / STRETCH_SECONDS), 1)
    totals = np.append(0, np.cumsum(parts))
    between = np.interp(np.arange(totals[-1]), totals, time[ends])
    return np.union1d(ends, np.searchsorted(time, between - 1e-9))
