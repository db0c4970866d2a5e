function fuelModel = calibrateFuel(varargin)
%CALIBRATEFUEL Fit the fuel model on logs that carry a fuel rate or an air flow.
%   FUELMODEL = PYDCG.CALIBRATEFUEL(SOURCE, VEHICLE) gives a struct for PYDCG.ENERGY.
%
%   See also PYDCG.ENERGY, PYDCG.READTRIPS.

fuelModel = pydcg.internal.callPython('calibrateFuel', varargin{:});
end
