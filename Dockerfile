FROM python:3.11-slim

# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

# The CPU build by default. Empty takes pip's own index, whose Linux build has CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt /source/
RUN pip install --no-cache-dir --constraint /source/constraints.txt \
    ${TORCH_INDEX:+--index-url $TORCH_INDEX} torch

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --uid 1000 --create-home hotelplatform \
    && install --directory --owner hotelplatform --mode 700 /data /cache

USER hotelplatform
WORKDIR /home/hotelplatform
ENV HOTELPLATFORM_DATA=/data HF_HOME=/cache PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["hotelplatform"]
CMD ["serve", "--all-interfaces"]
