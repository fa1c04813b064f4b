"""A SageMath research toolkit for multivariate signatures.

Research code: nothing here is constant-time, and most of these schemes are broken.
The public interface is `__all__`, here and in the subpackages that it names. Names are loaded on
first use, so importing this does not start Sage.
"""

import lazy_loader

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
