export const CHART_TYPE = 'Custom::AWSCDK-EKS-HelmChart';
export const PATCH_TYPE = 'Custom::AWSCDK-EKS-KubernetesPatch';
