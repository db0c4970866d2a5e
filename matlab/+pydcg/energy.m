function result = energy(varargin)
%ENERGY Wheel energy by its parts, battery use, fuel and CO2 over cycles.
%   RESULT = PYDCG.ENERGY(EXPORTEDCYCLES, VEHICLE) has the structs each, mean and std. Distance
%   is in km, fuel in l, co2 in kg and the rest in kWh. VEHICLE is a struct with any of mv, Cd,
%   Cr, Af and max_power. The option 'fuelModel' takes a result of PYDCG.CALIBRATEFUEL.
%
%   See also PYDCG.CALIBRATEFUEL.

result = pydcg.internal.callPython('energy', varargin{:});
end
