"""Yaw rate, sideslip and speed, estimated from signals that a car does measure."""

from pydcg.estimation.dynamics import Chassis
from pydcg.estimation.kalman import KalmanFilter
from pydcg.estimation.lane_change import lane_change
from pydcg.estimation.sensor import SoftSensor
from pydcg.estimation.tracker import Tracker

__all__ = ["Chassis", "KalmanFilter", "SoftSensor", "Tracker", "lane_change"]
