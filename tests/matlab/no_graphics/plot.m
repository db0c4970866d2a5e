function lines = plot(~, varargin)
%PLOT Stands in for Octave's where it has no graphics toolkit: a handle for each pair of vectors.
varargin(cellfun(@ischar, varargin)) = [];
assert(cellfun(@numel, varargin(1:2:end)), cellfun(@numel, varargin(2:2:end)));
lines = 1:numel(varargin) / 2;
end
