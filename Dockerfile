# One image for the migrations, the API, the builders and the emulated lab.
FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates python3-venv nodejs npm
COPY . /src
RUN python3 -m venv /opt/cipherbed \
    && /opt/cipherbed/bin/pip install --constraint /src/requirements.lock '/src[server]'

FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates curl python3 \
    gcc g++ libc6-dev gcc-avr avr-libc binutils-avr avrdude libsimavr-dev libelf-dev libunicorn-dev \
    gcc-arm-linux-gnueabi g++-arm-linux-gnueabi gcc-arm-none-eabi libstdc++-arm-none-eabi-dev openocd \
    arduino-core-avr libgmp-dev bubblewrap libseccomp2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home cipherbed \
    && install -d -o cipherbed /home/cipherbed/.cache
COPY --from=build /opt/cipherbed /opt/cipherbed
ENV PATH=/opt/cipherbed/bin:$PATH
USER cipherbed
WORKDIR /home/cipherbed
