# Inbounds itself: the command line, the workers, the web pages and the Prefect server.
ARG BASE_IMAGE=python:3.12-slim
FROM ${BASE_IMAGE}

# Set to 1 where the build has no network, and put the packages in wheels/.
ARG PIP_NO_INDEX=0
RUN --mount=source=.,target=/source \
    python3 -m venv /opt/inbounds \
    && /opt/inbounds/bin/pip install --quiet --no-cache-dir --find-links /source/wheels \
        --constraint /source/requirements.lock /source
ENV PATH=/opt/inbounds/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    DO_NOT_TRACK=1 \
    PREFECT_SERVER_ANALYTICS_ENABLED=false
WORKDIR /sweeps
CMD ["inbounds", "worker"]
