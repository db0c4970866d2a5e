function speeds = predictSpeeds(history, network) %#codegen
%PREDICTSPEEDS Run a pydcg speed predictor without Python, as in a MATLAB Function block.
%   NETWORK is model.network from the file of a 'best' model, or of an 'fnn' without slope.
%   Each row of HISTORY holds the last model.past speeds at 1 Hz, newest last, in km/h.
%   Each row of SPEEDS holds the next model.horizon speeds.

hidden = max(history * network.W1 + network.b1, 0);
hidden = max(hidden * network.W2 + network.b2, 0);
speeds = max(hidden * network.W3 + network.b3, 0);
end
