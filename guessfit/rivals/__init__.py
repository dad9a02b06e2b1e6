"""The estimates with which the thesis and the book compare theirs, and those of Scott."""

from guessfit.rivals.ash import averaged_shifted_histogram
from guessfit.rivals.copula import CopulaEstimate, copula_estimate
from guessfit.rivals.families import fitted_pearson, marshall_olkin, pearson_curve
from guessfit.rivals.histogram import HistogramEstimate, histogram_estimate
from guessfit.rivals.kernel import KernelEstimate, bandwidth_for_guess, kernel_estimate
from guessfit.rivals.l2e import l2e_mixture, l2e_normal
from guessfit.rivals.parametric_start import (
    ParametricStartEstimate,
    parametric_start_estimate,
)
from guessfit.rivals.plane_kernel import PlaneKernelEstimate, plane_kernel_estimate
from guessfit.rivals.smoothers import Regressogram, regressogram, smooth_3r
from guessfit.rivals.tenbusch import TenbuschEstimate, tenbusch_estimate
from guessfit.rivals.vitale import VitaleEstimate, vitale_estimate

__all__ = [
    "CopulaEstimate",
    "HistogramEstimate",
    "KernelEstimate",
    "ParametricStartEstimate",
    "PlaneKernelEstimate",
    "Regressogram",
    "TenbuschEstimate",
    "VitaleEstimate",
    "averaged_shifted_histogram",
    "bandwidth_for_guess",
    "copula_estimate",
    "fitted_pearson",
    "histogram_estimate",
    "kernel_estimate",
    "l2e_mixture",
    "l2e_normal",
    "marshall_olkin",
    "parametric_start_estimate",
    "pearson_curve",
    "plane_kernel_estimate",
    "regressogram",
    "smooth_3r",
    "tenbusch_estimate",
    "vitale_estimate",
]
