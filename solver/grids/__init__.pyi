from .expansion import expanded as expanded
from .expansion import repainted as repainted
