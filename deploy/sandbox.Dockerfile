# The image of the Docker sandbox. Nothing of Inbounds is in it.
# Where no registry answers, BASE is made by mmdebstrap, from the same SUITE and PACKAGES.
ARG SUITE="bookworm"
ARG BASE="debian:${SUITE}-slim"
FROM ${BASE}

# libnss-myhostname resolves localhost in a container that has no hosts file.
ARG PACKAGES="bash python3 curl git procps mawk netbase libnss-myhostname"
RUN dpkg -s ${PACKAGES} > /dev/null 2>&1 || { \
        apt-get update \
        && apt-get install --yes --no-install-recommends ${PACKAGES} \
        && rm -rf /var/lib/apt/lists/*; }
RUN echo "agent:x:60900:60900::/home/agent:/bin/bash" >> /etc/passwd \
    && echo "agent:x:60900:" >> /etc/group \
    && install -d -o agent -g agent /workspace /home/agent
